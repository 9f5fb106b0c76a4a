"""Between the network and the views: the proxy, the browser's policy, failures and logs."""
