"""The drop page and exercises: links, rosters, tries and standings."""
