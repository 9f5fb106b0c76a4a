"""What is passed on: documents, the workbook, the methods paragraph and pseudonyms."""
