"""Tests in Chromium. As a package, they share one browser and one server in each process."""
