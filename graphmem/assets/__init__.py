"""What graphmem downloads and keeps on disk: the cache, its locks, and the models in it."""
