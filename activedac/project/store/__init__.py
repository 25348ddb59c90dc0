"""The parts of `Project` that read and write its file. All SQL is here and in `migrations`."""
