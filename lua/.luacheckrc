std = "lua51"
read_globals = {"redis", "cmsgpack", "KEYS", "ARGV"}
max_line_length = 120
-- An include defines more than each of its scripts uses.
ignore = {"211"}
