"""What the apps share: the models' client, a web server, storage, and the page's basics."""
