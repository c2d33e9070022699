"""The Celery worker. It loads the learner only in the processes that compute."""
