"""The pure rules: claims, time, strength and the identity of names. Nothing here does I/O on a store."""
