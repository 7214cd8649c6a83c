-- Keeps a member and all its partitions for another term, if the roster has them as the member believes.
--
-- KEYS   the roster
-- ARGV   the session's id, its term, the last request that was answered, that answer's stamp, the version that it knows
-- Reply  NOT_LISTED; or ACCEPTED, the end of that term, 1 if grants are paused or 0, and the census
-- @runs-while-migrating
-- @include include/envelope
-- @include fleet/include/roster
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local term, request, stamp, known_version = ARGV[5] + 0, ARGV[6] + 0, ARGV[7] + 0, ARGV[8] + 0
local roster = read_roster(KEYS[1], now)
local member = read_member(roster, ARGV[4])
-- A later request, whose answer is on its way, has listed all that the member holds.
if not member or member.request <= request and member.stamp ~= stamp then
  return {OK, now, NOT_LISTED}
end

local live, expired
if roster.soonest <= now or roster.partitions > 0 and roster.version ~= known_version then
  live, expired = read_members(roster)
  sweep_members(roster, live, expired)
end
write_member(roster, member, term)
save_roster(roster)

local has_news = roster.partitions > 0 and roster.version ~= known_version
return append_census({OK, now, ACCEPTED, now + term, grants_paused() and 1 or 0}, roster, has_news and live)
