-- Adds a member to a roster, or replaces what it holds, and renews it. A member states all that it still holds, so one
-- call gives up partitions, drops grants that it never heard of, or restores what the server has forgotten.
--
-- KEYS   the roster, the session's receipt
-- ARGV   the session's id, its term, the request's number, the stamp of its last answer; 'join', 'update' or 'restore';
--        the number of partitions, its holdings, how many more it wants, the epoch in which it has worked that out,
--        when it joined or 0, its label
-- Reply  NOT_LISTED, ROSTER_FULL or TAKEN_OVER; or OTHER_COUNT and the roster's number of partitions; or ACCEPTED, the
--        end of that term, 1 if grants are paused or 0, the stamp, when it joined, its holdings, and the census
--
-- A request that has run before changes nothing more, and is answered from the member's record.
-- @include include/envelope
-- @include include/values
-- @include fleet/include/roster
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local id, term, request, stamp, action = ARGV[4], ARGV[5] + 0, ARGV[6] + 0, ARGV[7] + 0, ARGV[8]
local partitions, holdings, wanted, epoch = ARGV[9] + 0, ARGV[10], ARGV[11] + 0, ARGV[12] + 0
local joined, label = action == 'join' and now or ARGV[13] + 0, ARGV[14]
local roster = read_roster(KEYS[1], now)
local live, expired = read_members(roster)
local listed, others = false, {}
for _, each in ipairs(live) do
  if each.id == id then
    listed = each
  else
    append(others, each)
  end
end

local is_repeat = listed and listed.request == request
local has_left = redis.call('EXISTS', KEYS[2]) == 1
if has_left or listed and listed.request > request
  or action == 'update' and not is_repeat and not (listed and listed.stamp == stamp) then
  return {OK, now, NOT_LISTED}
elseif live[1] and roster.partitions ~= partitions then
  return {OK, now, OTHER_COUNT, roster.partitions}
elseif not listed and #live >= MOST_MEMBERS then
  return {OK, now, ROSTER_FULL}
end

local own_tokens, taken = {}, {}
local count = collect_tokens(holdings, own_tokens)
local may_grant = wanted > 0 and not is_repeat and epoch == roster.epoch and not grants_paused()
if may_grant or action == 'restore' then
  for _, other in ipairs(others) do
    collect_tokens(other.holdings, taken)
  end
  -- An old snapshot may list an earlier owner too. That only keeps others out for longer.
  for number, token in pairs(own_tokens) do
    if (taken[number] or 0) > token then
      return {OK, now, TAKEN_OVER}
    end
  end
end

roster.partitions, roster.version = partitions, math.max(roster.version, stamp)
sweep_members(roster, live, expired)
local member = listed
if not is_repeat then
  if not listed then
    begin_epoch(roster, others)
  elseif count < listed.count then
    hint_members(roster, others, math.floor(partitions / #live))
  end
  member = {
    id = id, expiry = listed and listed.expiry or 0, request = request, stamp = next_version(roster), count = count,
    joined = joined, holdings = holdings, label = label,
  }
  local granted = {}
  -- The sweep may have begun a new epoch.
  if may_grant and epoch == roster.epoch then
    for partition = 0, partitions - 1 do
      local number = digits(partition)
      if not taken[number] and not own_tokens[number] then
        append(granted, number)
      end
      if #granted == wanted then
        break
      end
    end
  end
  if granted[1] then
    add_holdings(member, granted)
  end
end
write_member(roster, member, term)
save_roster(roster)

append(others, member)
local reply = {OK, now, ACCEPTED, now + term, grants_paused() and 1 or 0, member.stamp, member.joined, member.holdings}
return append_census(reply, roster, partitions > 0 and others)
