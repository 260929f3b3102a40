"""From stored results to findings, tables, plots and pages."""
