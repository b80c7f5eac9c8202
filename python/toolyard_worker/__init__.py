"""The process in which Toolyard analyses, installs and runs Python modules."""
