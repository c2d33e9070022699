"""The Celery worker. It imports torch only in the processes that compute."""
