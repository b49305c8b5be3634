"""The local web page. Its server keeps no draft: each request carries the page's edits, and gets JSON back."""
