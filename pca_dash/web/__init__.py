"""The dashboard: app factory, store, routes and pages."""
