"""Training of the reader, the keeper and the linker. extraction/training/README.md has the commands."""
