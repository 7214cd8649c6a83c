-- Changes a counter, once for each entry.
--
-- KEYS   the counter; for each 'once', the key that remembers it as "delta result"; the receipt
-- ARGV   the lifetime of a new counter or 0, and how long a 'once' is remembered, both in milliseconds; then entries:
--          'add', delta        'within', delta, min, max    'present', delta    'once', delta
--          'set', value        'swap', value, expected      'reset', 0          'delete', 0
-- Reply  ALL_ADDED and the value before, if every entry is an 'add' that was applied, and the numbers are small.
--        Otherwise for each entry: its outcome, and the value, which for 'reset' is the one before
-- @include include/envelope
-- @include include/receipt
-- @include include/values
-- @include counter/include/long
-- @include counter/include/pending_strings
local APPLIED = 0
local DUPLICATE = 1
local CONFLICT = 2
local REFUSED = 3
local OVERFLOW = 4

-- It stands where the first outcome would.
local ALL_ADDED = 5

local FIRST_ENTRY = 6

-- A value and 250 deltas of these lengths add up to less than 2 ^ 53, so Lua's own numbers are exact for them.
local SMALL_VALUE_LENGTH = 15
local SMALL_DELTA_LENGTH = 12

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local counter_key, lifetime, retention = KEYS[1], ARGV[4], ARGV[5]
local stored = redis.call('GET', counter_key)

-- The usual case: small additions to a counter that exists.
if stored and #stored <= SMALL_VALUE_LENGTH and string.find(stored, '^%-?%d+$') then
  local before, added, entry = stored + 0, 0, FIRST_ENTRY
  while ARGV[entry] == 'add' and #ARGV[entry + 1] <= SMALL_DELTA_LENGTH do
    added, entry = added + ARGV[entry + 1], entry + 2
  end
  if not ARGV[entry] then
    local reply = {OK, now, ALL_ADDED, before}
    save_receipt(reply)
    redis.call('SET', counter_key, digits(before + added), 'KEEPTTL')
    return reply
  end
end

local value, exists, keeps_expiry = parse_long(stored or '0'), stored, stored
local parsed, pending = {}, {}

local function set(new_value)
  value, exists = new_value, true
  return APPLIED
end

local function add(delta)
  local sum = plus(value, delta)
  return is_in_range(sum) and set(sum) or OVERFLOW
end

local function add_within(delta, min, max)
  local sum = plus(value, delta)
  return (less(sum, min) or less(max, sum)) and REFUSED or set(sum)
end

-- For a key that has been used, it also returns the value that the first use gave.
local function add_once(delta, key)
  local earlier = get_string(pending, key)
  if earlier then
    local first_delta, first_result = string.match(earlier, '^(%S+) (%S+)$')
    if not first_delta then
      error(FOREIGN_VALUE, 0)
    end
    return first_delta == format_long(delta) and DUPLICATE or CONFLICT, parse_long(first_result)
  end
  local outcome = add(delta)
  if outcome == APPLIED then
    set_string(pending, key, format_long(delta) .. ' ' .. format_long(value))
  end
  return outcome
end

local reply, at, last_key = {OK, now}, FIRST_ENTRY, 1
while ARGV[at] do
  local action, operand = ARGV[at], parse_long_once(parsed, ARGV[at + 1])
  at = at + 2
  local outcome, result
  if action == 'add' then
    outcome = add(operand)
  elseif action == 'within' then
    outcome = add_within(operand, parse_long_once(parsed, ARGV[at]), parse_long_once(parsed, ARGV[at + 1]))
    at = at + 2
  elseif action == 'present' then
    outcome = exists and add(operand) or REFUSED
  elseif action == 'once' then
    last_key = last_key + 1
    outcome, result = add_once(operand, KEYS[last_key])
  elseif action == 'set' then
    outcome = set(operand)
  elseif action == 'swap' then
    outcome = ARGV[at] == format_long(value) and set(operand) or REFUSED
    at = at + 1
  elseif action == 'reset' then
    outcome, result, value = APPLIED, value, ZERO
  elseif action == 'delete' then
    outcome = exists and APPLIED or REFUSED
    value, exists, keeps_expiry = ZERO, false, false
  else
    error('Unknown action: ' .. action)
  end
  append(reply, outcome, format_long(result or value))
end

save_receipt(reply)
save_strings(pending, retention)
if not exists then
  redis.call('UNLINK', counter_key)
elseif keeps_expiry then
  redis.call('SET', counter_key, format_long(value), 'KEEPTTL')
elseif lifetime == '0' then
  redis.call('SET', counter_key, format_long(value))
else
  redis.call('SET', counter_key, format_long(value), 'PX', lifetime)
end
return reply
