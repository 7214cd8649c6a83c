-- Starts counting here what limit/hand_over gave, unless this place knows that turn or a later one. Usage that is here
-- already stays if it is the greater.
--
-- KEYS   the subject's, for one limit
-- ARGV   the limit; the turn, for how many milliseconds to keep it, the snapshot
-- Reply  nothing more
-- @include include/envelope
-- @include limit/include/arguments
-- @include limit/include/limits
-- @include limit/include/snapshot
-- @include limit/include/turns
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local limits, at = read_limits(KEYS, ARGV, now)
local algorithm = limit_settings(ARGV, 1)
local turn, turn_lifetime = ARGV[at] + 0, ARGV[at + 1]
if turn > read_turn(KEYS[2]) then
  local snapshot = parse_snapshot(ARGV[at + 2], now)
  write_turn(KEYS[2], turn, turn_lifetime)
  if snapshot.used > 0 and snapshot.used >= limits[1].used then
    restore_snapshot(KEYS[1], algorithm, snapshot)
  end
end
return {OK, now}
