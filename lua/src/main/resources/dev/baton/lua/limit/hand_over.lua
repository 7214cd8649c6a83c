-- Stops counting a subject's usage of one limit in this place, and copies it for limit/take_over. The usage stays here
-- as well, for clients that know nothing of turns.
--
-- KEYS   the subject's, for one limit
-- ARGV   the limit; the turn that the other place knows, and for how many milliseconds to keep the new one
-- Reply  the other place's turn, the snapshot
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
local algorithm, _, period = limit_settings(ARGV, 1)
local place, turn_elsewhere, turn_lifetime = ARGV[place_index(1)] + 0, ARGV[at] + 0, ARGV[at + 1]
local turn = math.max(read_turn(KEYS[2]), turn_elsewhere)
if is_turn_of(place, turn) then
  turn = turn + 1
end
local snapshot = take_snapshot(KEYS[1], algorithm, period, limits[1].used, now)
write_turn(KEYS[2], turn, turn_lifetime)
return {OK, now, turn, snapshot}
