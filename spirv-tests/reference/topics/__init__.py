"""One module for each folder of cases/."""
