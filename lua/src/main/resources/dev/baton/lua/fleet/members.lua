-- Reads a roster's live members.
--
-- KEYS   the roster
-- ARGV   the version that the caller knows, or -1
-- Reply  the version, the number of partitions, the number of members or UNCHANGED; then for each: when it joined, its
--        holdings, its label
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include fleet/include/roster
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local roster = read_roster(KEYS[1], now)
if roster.version == ARGV[4] + 0 and roster.soonest > now then
  return {OK, now, roster.version, roster.partitions, UNCHANGED}
end

local live = read_members(roster)
local reply = {OK, now, roster.version, roster.partitions, #live}
for _, member in ipairs(live) do
  append(reply, member.joined, member.holdings, member.label)
end
return reply
