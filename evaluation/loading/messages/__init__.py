"""Reading chat messages and retrieved documents, as tools write them, into the stored form."""
