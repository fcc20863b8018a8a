"""Text to claims. This package imports nothing from graphmem."""
