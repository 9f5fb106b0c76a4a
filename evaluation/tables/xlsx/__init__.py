"""Reading and writing XLSX workbooks."""
