"""Looking after a garden: moving it (`export`, `import_`), erasing from it (`purge`), and checking it (`doctor`)."""
