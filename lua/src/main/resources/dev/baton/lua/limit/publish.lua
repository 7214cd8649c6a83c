-- Records that a client uses a limiter with certain limits, for operators. Nothing that decides a request reads this.
--
-- KEYS   the directory of definitions. A name in it is a definition, and its text is when that was last used, in ms
-- ARGV   the definition; for how many more ms it must be kept; how many ms ago it was used
-- Reply  nothing more
-- @include include/directory
-- @include include/envelope
-- @include include/values
local MOST_DEFINITIONS = 100

local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local directory, definition = open_directory(KEYS, 1, now), ARGV[FIRST_ARGUMENT]
-- Another client may need it for longer, or have used it later.
local ends = math.max(directory.millis + ARGV[FIRST_ARGUMENT + 1], kept_until(directory, definition))
local used = math.max(directory.millis - ARGV[FIRST_ARGUMENT + 2], (look_up(directory, definition) or 0) + 0)

enter_text(directory, definition, digits(used), ends, true)
forget_ended(directory)
keep_at_most(directory, MOST_DEFINITIONS)
return {OK, now}
