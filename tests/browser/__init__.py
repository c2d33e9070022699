"""Makes this folder a package, so that its server and browser end with its tests."""
