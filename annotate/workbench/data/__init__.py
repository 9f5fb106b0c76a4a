"""The pages for units and answers: uploading, generating, browsing and editing."""
