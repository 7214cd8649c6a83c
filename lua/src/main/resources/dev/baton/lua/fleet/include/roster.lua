-- A roster: the hash that lists the members of a group, or of a set of partitions. Nothing else reads or writes it.
--
-- It is not a lock's hash, because one renewal must keep a member and all its partitions, and must find out whether the
-- server has forgotten any of them. With a lock for each partition, an idle fleet would make a call for each.
--
-- Each member is a field, named by its session's id, with the value "expiry request stamp count joined holdings label":
--
--   request   the number of the last change that it has asked for
--   stamp     the number that the roster gave that change, which is also the token of what the change has granted
--   count     how many partitions it holds
--   holdings  those partitions by their tokens, as "token=1,2;token=7", or '-' for none
--
-- The field '#' is the summary, "partitions version epoch soonest latest":
--
--   partitions  how many there are, which is 0 for a group
--   version     the last number that was given out. Every change but a renewal takes one
--   epoch       the version at which a member last came or went
--   soonest     no member expires before this
--   latest      no member expires after this
--
-- A renewal of an unchanged roster reads one member. Other calls read them all, which MOST_MEMBERS bounds.
-- @include include/hint
-- @include include/values
local ROSTER_SUMMARY = '#'
local NO_HOLDINGS = '-'
local MOST_MEMBERS = 500

-- The hash outlives its last member by this long, so that tokens go on rising if the clock is set back.
local ROSTER_KEPT_AFTER_USE = 10e6

-- Partitions whose members die without leaving are kept this long, so that an operator sees that they have no owner.
local DESERTED_KEPT_FOR = 3600e6

-- In place of the number of members, in a reply to a client that knows this version.
local UNCHANGED = -1

-- What became of a renewal or a change.
local ACCEPTED = 0
local NOT_LISTED = 1
local OTHER_COUNT = 2
local ROSTER_FULL = 3
local TAKEN_OVER = 4

local function read_roster(key, now)
  local summary = redis.call('HGET', key, ROSTER_SUMMARY) or '0 0 0 0 0'
  local partitions, version, epoch, soonest, latest = string.match(summary, '^(%d+) (%d+) (%d+) (%d+) (%d+)$')
  if not partitions then
    error(FOREIGN_VALUE, 0)
  end
  return {
    key = key, now = now,
    partitions = partitions + 0, version = version + 0, epoch = epoch + 0, soonest = soonest + 0, latest = latest + 0,
  }
end

local function save_roster(roster)
  redis.call('HSET', roster.key, ROSTER_SUMMARY, string.format('%d %d %d %d %d',
    roster.partitions, roster.version, roster.epoch, roster.soonest, roster.latest))
  local has_partition_members = roster.partitions > 0 and redis.call('HLEN', roster.key) > 1
  local kept_for = has_partition_members and DESERTED_KEPT_FOR or ROSTER_KEPT_AFTER_USE
  expire_at(roster.key, math.max(roster.latest, roster.version, roster.now) + kept_for)
end

-- Gives out the time, or the next number up if the clock has not passed the last one.
local function next_version(roster)
  roster.version = math.max(roster.version + 1, roster.now)
  return roster.version
end

local function parse_member(id, stored)
  local expiry, request, stamp, count, joined, holdings, label =
    string.match(stored, '^(%d+) (%d+) (%d+) (%d+) (%d+) (%S+) (.*)$')
  if not expiry then
    error(FOREIGN_VALUE, 0)
  end
  return {
    id = id, expiry = expiry + 0, request = request + 0, stamp = stamp + 0, count = count + 0, joined = joined + 0,
    holdings = holdings, label = label,
  }
end

-- Returns false for a member that is absent or has expired.
local function read_member(roster, id)
  local stored = redis.call('HGET', roster.key, id)
  local member = stored and parse_member(id, stored)
  return member and member.expiry > roster.now and member
end

-- Returns the members that are live, and those that have expired.
local function read_members(roster)
  local fields, live, expired = redis.call('HGETALL', roster.key), {}, {}
  for i = 1, #fields, 2 do
    if fields[i] ~= ROSTER_SUMMARY then
      local member = parse_member(fields[i], fields[i + 1])
      append(member.expiry > roster.now and live or expired, member)
    end
  end
  return live, expired
end

local function delete_member(roster, id)
  return redis.call('HDEL', roster.key, id) == 1
end

-- Stores a member, to last for at least another term.
local function write_member(roster, member, term)
  member.expiry = math.max(member.expiry, roster.now + term)
  -- A script that starts with a removal may go on when memory is full.
  delete_member(roster, member.id)
  redis.call('HSET', roster.key, member.id, string.format('%d %d %d %d %d ',
    member.expiry, member.request, member.stamp, member.count, member.joined) .. member.holdings .. ' ' .. member.label)
  roster.soonest, roster.latest = math.min(roster.soonest, member.expiry), math.max(roster.latest, member.expiry)
end

-- Has the clients of the members that hold fewer than `count` partitions look at the roster.
local function hint_members(roster, members, count)
  local told = {}
  for _, member in ipairs(members) do
    local client = string.match(member.id, '^[^.]*')
    if member.count < count and not told[client] then
      told[client] = true
      send_hint(roster.key, client, 'roster ' .. roster.key)
    end
  end
end

-- Notes that a member has come or gone, which may change the share of each of the `others`.
local function begin_epoch(roster, others)
  roster.epoch = next_version(roster)
  hint_members(roster, others, roster.partitions)
end

-- Takes what `read_members` has returned, and deletes the members that have expired.
local function sweep_members(roster, live, expired)
  for _, member in ipairs(expired) do
    delete_member(roster, member.id)
  end
  roster.soonest = roster.latest
  for _, member in ipairs(live) do
    roster.soonest = math.min(roster.soonest, member.expiry)
  end
  if expired[1] then
    begin_epoch(roster, live)
  end
end

-- Adds the tokens of the partitions in some holdings to a table, by the partition's number as text. Of two tokens it
-- keeps the higher. Returns how many partitions the holdings have.
local function collect_tokens(holdings, tokens)
  local count = 0
  for token, numbers in string.gmatch(holdings, '(%d+)=([%d,]+)') do
    token = token + 0
    for number in string.gmatch(numbers, '%d+') do
      tokens[number], count = math.max(tokens[number] or 0, token), count + 1
    end
  end
  return count
end

-- Adds partitions to a member's holdings, with its stamp as their token.
local function add_holdings(member, numbers)
  local earlier = member.holdings == NO_HOLDINGS and '' or member.holdings .. ';'
  member.holdings = earlier .. digits(member.stamp) .. '=' .. table.concat(numbers, ',')
  member.count = member.count + #numbers
end

-- Adds the *census* to a reply: the version, the epoch, and the number of members; then each one's id and count.
local function append_census(reply, roster, members)
  append(reply, roster.version, roster.epoch, members and #members or UNCHANGED)
  for _, member in ipairs(members or {}) do
    append(reply, member.id, member.count)
  end
  return reply
end
