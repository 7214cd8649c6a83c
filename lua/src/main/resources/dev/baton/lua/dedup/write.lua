-- Moves one key of a deduplicator on. It is a string: "r <attempt> " while it runs, then "c <attempt> <result>".
--
-- KEYS   the key, the receipt
-- ARGV   'first', 'begin', 'complete', 'extend' or 'abandon'; the attempt; milliseconds until expiry; the result
-- Reply  0 if it took effect, or else 1 if the work is running or absent and 2 if it is completed; then for 'begin' the
--        stored result, or ''
-- @include include/once
-- @include include/fields
local action, attempt = ARGV[4], ARGV[5]
local stored = redis.call('GET', KEYS[1])
local state, owner, result_at = fields(stored or 'r - ', '^([rc]) (%S+) ()')
local mine = owner == attempt

local applies
if action == 'first' or action == 'begin' then
  applies = not stored
elseif action == 'complete' then
  applies = not stored or mine
else
  applies = mine and state == 'r'
end
reply[3] = applies and 0 or state == 'r' and 1 or 2
reply[4] = action == 'begin' and stored and string.sub(stored, result_at) or ''

if applies and action == 'abandon' then
  redis.call('UNLINK', KEYS[1])
elseif applies and state == 'r' then
  local runs = action == 'begin' or action == 'extend'
  redis.call('SET', KEYS[1], (runs and 'r ' or 'c ') .. attempt .. ' ' .. ARGV[7], 'PX', ARGV[6])
end
record(reply)
return reply
