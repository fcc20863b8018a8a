"""The HTTP service: a client of the public API, for any language and many tenants."""
