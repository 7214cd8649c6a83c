-- Changes a counter, once for each entry.
--
-- KEYS   the counter, a record for each 'once', the receipt
-- ARGV   the expiry of a new counter or 0, and how long records are kept, both in milliseconds; then entries:
--          'add', delta        'within', delta, min, max    'present', delta    'once', delta
--          'set', value        'swap', value, expected      'reset', 0          'delete', 0
-- Reply  for each entry: 0 applied, 1 duplicate, 2 conflict, 3 refused or 4 overflow; then the value, which for
--        'reset' is the one before
-- @include include/once
-- @include include/entries
-- @include counter/include/long
-- @include counter/include/records
local APPLIED, DUPLICATE, CONFLICT, REFUSED, OVERFLOW = 0, 1, 2, 3, 4
local expiry, retention, keys_taken = take(), take(), 1
local stored = redis.call('GET', KEYS[1])
local value, present, same_key = long(stored or '0'), stored, stored
local actions = {}

function actions.set(operand)
  value, present = operand, true
  return APPLIED
end

function actions.add(delta)
  local sum = plus(value, delta)
  return is_long(sum) and actions.set(sum) or OVERFLOW
end

function actions.within(delta)
  local sum, min, max = plus(value, delta), long(take()), long(take())
  return (less(sum, min) or less(max, sum)) and REFUSED or actions.set(sum)
end

function actions.present(delta)
  return present and actions.add(delta) or REFUSED
end

function actions.once(delta)
  keys_taken = keys_taken + 1
  local earlier = read_record(KEYS[keys_taken])
  if earlier then
    local first_delta, result = fields(earlier, '^(%S+) (%S+)$')
    return first_delta == decimal(delta) and DUPLICATE or CONFLICT, long(result)
  end
  local outcome = actions.add(delta)
  if outcome == APPLIED then
    write_record(KEYS[keys_taken], decimal(delta) .. ' ' .. decimal(value))
  end
  return outcome
end

function actions.swap(operand)
  return take() == decimal(value) and actions.set(operand) or REFUSED
end

function actions.reset()
  local before = value
  value = ZERO
  return APPLIED, before
end

function actions.delete()
  local outcome = present and APPLIED or REFUSED
  value, present, same_key = ZERO, false, false
  return outcome
end

while more() do
  local action = actions[take()]
  local outcome, result = action(long(take()))
  answer(outcome, decimal(result or value))
end

record(reply)
save_records(retention)
if not present then
  redis.call('UNLINK', KEYS[1])
elseif same_key then
  redis.call('SET', KEYS[1], decimal(value), 'KEEPTTL')
elseif expiry == '0' then
  redis.call('SET', KEYS[1], decimal(value))
else
  redis.call('SET', KEYS[1], decimal(value), 'PX', expiry)
end
return reply
