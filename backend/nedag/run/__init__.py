"""From a file, a reading, knowledge and settings to a result."""
