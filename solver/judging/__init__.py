"""Files become cases, each case is judged, and the results make a report."""
