"""Ids of the components that more than one step uses."""

LOCATION = "location"
PAGE = "page"
TABLE = "shown-table"
PROJECT = "project-id"
KNOWLEDGE_STATUS = "knowledge-status"
TOAST = "toast"
ROUTE = "route"
