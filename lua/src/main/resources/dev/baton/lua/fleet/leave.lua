-- Takes a member off a roster, which frees its partitions. The receipt keeps a late copy of its join from adding it.
--
-- KEYS   the roster, the session's receipt
-- ARGV   the session's id
-- Reply  nothing more
-- @include include/envelope
-- @include fleet/include/roster
local now = server_time()
local roster = read_roster(KEYS[1], now)
local live = read_members(roster)
-- Even if it is absent: a script that starts with a removal may go on when memory is full.
if delete_member(roster, ARGV[4]) then
  begin_epoch(roster, live)
  save_roster(roster)
end
redis.call('SET', KEYS[2], 'left', 'PXAT', ARGV[KEEP_UNTIL])
return {OK, now}
