"""Running the site: the server, the worker, the database's upkeep, the proxy and logs."""
