"""The first stage: what a message states, read without any stored fact."""
