"""Multi-task studies: task schedules compared over repeated splits."""
