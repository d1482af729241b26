"""The web demo. It needs the extra `demo`.

A visitor's work lives in the browser, as one state (`page/state.js`). Each request brings all that it needs, so a
reload, a lost connection or a restart of the server loses nothing.
"""
