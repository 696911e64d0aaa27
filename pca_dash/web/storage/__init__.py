"""What the server keeps: uploads on disk, and caches of what was read from them."""
