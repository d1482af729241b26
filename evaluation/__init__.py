"""The paper's metrics and the project's, reports, and the rating sheet."""
