"""The units that do the work, by topic. `datapath.py` connects those that a build needs."""
