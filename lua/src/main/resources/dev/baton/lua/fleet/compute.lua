-- Begins a computation, keeps its claim, or stores its value. A lock decides who computes.
--
-- The key has a deduplicator's record, but dedup/write cannot serve: it completes a key that is absent, and here an
-- absent key has been forgotten, so that the value may be stale.
--
-- KEYS   the value
-- ARGV   'begin', milliseconds until expiry, the lock's token; or 'extend' or 'store', milliseconds until expiry, the
--        attempt, the value
-- Reply  for 'begin': BEGUN and the attempt, FOUND and the value, or SUPERSEDED. For the others: 1 if it applied, or 0
--
-- An attempt is "<token>.<time>". So a late copy of a 'begin' cannot bring back a claim that has been forgotten.
-- @include include/envelope
-- @include include/values
-- @include dedup/include/record
local BEGUN = 0
local FOUND = 1
local SUPERSEDED = 2

local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local key, action, lifetime = KEYS[1], ARGV[4], ARGV[5]
local stored = redis.call('GET', key)
local found = stored and parse_record(stored)

if action == 'begin' then
  if found and found.state == COMPLETED then
    return {OK, now, FOUND, string.sub(stored, found.result_at)}
  end
  local token, earlier_token = ARGV[6] + 0, found and string.match(found.attempt, '^%d*') + 0 or 0
  if earlier_token > token then
    return {OK, now, SUPERSEDED}
  end
  local begun = earlier_token == token and found.attempt or ARGV[6] .. '.' .. digits(now)
  redis.call('SET', key, format_record(RUNNING, begun, ''), 'PX', lifetime)
  return {OK, now, BEGUN, begun}
end

local attempt = ARGV[6]
if not found or found.attempt ~= attempt then
  return {OK, now, 0}
elseif found.state == RUNNING and action == 'store' then
  redis.call('SET', key, format_record(COMPLETED, attempt, ARGV[7]), 'PX', lifetime)
elseif found.state == RUNNING then
  redis.call('PEXPIRE', key, lifetime)
end
return {OK, now, 1}
