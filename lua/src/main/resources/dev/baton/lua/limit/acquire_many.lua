-- Does what limit/acquire does, for several subjects that have the same limits, with one MGET and one receipt. It
-- decides every part before it writes any, so a part that shares a key with an earlier one is left out.
--
-- KEYS   each part's subject's; the proof; the receipt
-- ARGV   as `include/parts` says. The parts share the limits, and each has the permits of its entries
-- Reply  for each part: that of limit/acquire
-- @include include/envelope
-- @include include/parts
-- @include include/receipt
-- @include include/values
-- @include limit/include/acquire
-- @include limit/include/arguments
-- @include limit/include/block
-- @include limit/include/limits
-- @include limit/include/turns
local now = server_time()
local early = early_reply(read_receipt(), check_parts(now, KEYS[#KEYS - 1]), now)
if early then
  return early
end

-- Without the proof's text, the limits are where a script for one subject has them.
local shared = {unpack(ARGV, FIRST_SHARED_ARGUMENT - FIRST_ARGUMENT + 1)}
local count, keys_per_part, subject_keys = limit_count(shared), block_index(shared), #KEYS - 2
local stored = redis.call('MGET', unpack(KEYS, 1, subject_keys))
local algorithm, amount, period, capacity = limit_settings(shared, 1)
local is_one_bucket = count == 1 and algorithm == TOKEN_BUCKET

-- MGET gives nothing for a key of another type too. This finds out once whether there is such a key.
local are_all_strings
local function is_absent_or_read(index)
  if not stored[index] and are_all_strings == nil then
    local strings = 0
    for i = 1, subject_keys do
      strings = strings + (stored[i] and 1 or 0)
    end
    are_all_strings = redis.call('EXISTS', unpack(KEYS, 1, subject_keys)) == strings
  end
  return stored[index] or are_all_strings
end

local reply, bucket_usages, charges, charged_keys = {OK, now}, {}, {}, {}

-- The usual case. Returns whether it has answered the part, whose keys follow index `before`.
local function answer_from_bucket(before, first, last)
  if stored[before + keys_per_part] or not is_absent_or_read(before + 1)
      or (keys_per_part > 2 and turns_if_elsewhere(stored, before + 1, shared)) then
    return false
  end
  local size = #reply
  local usage = allow_from_bucket(reply, size + 2, stored[before + 1], amount, period, capacity, ARGV, first, last, now)
  if usage then
    reply[size + 1] = VALUES_BEFORE_VERDICTS + last - first + 1
    append(bucket_usages, KEYS[before + 1], usage)
  end
  return usage
end

local function answer_part(before, first, last)
  if is_one_bucket and answer_from_bucket(before, first, last) then
    return
  end
  local keys, values = {unpack(KEYS, before + 1, before + count)}, {unpack(stored, before + 1, before + count)}
  for index = 1, count do
    if charged_keys[keys[index]] then
      return add_part_not_run(reply)
    end
  end
  local limits, answer = read_limits(keys, shared, now, values), {}
  local charged = decide_entries(answer, 1, limits, block_left(stored[before + keys_per_part], now),
    turns_if_elsewhere(stored, before + count, shared), ARGV, first, last)
  local start = #reply + 1
  reply[start] = #answer
  for i = 1, #answer do
    reply[start + i] = answer[i]
  end
  if charged > 0 then
    charges[#charges + 1] = {limits = limits, permits = charged, start = start}
    for index = 1, count do
      charged_keys[keys[index]] = true
    end
  end
end

local left, at = time_left(now), index_after_limits(shared) + FIRST_SHARED_ARGUMENT - FIRST_ARGUMENT
for before = 0, subject_keys - 1, keys_per_part do
  local first, last = part_arguments(ARGV, at)
  if part_is_late(ARGV[at], left) then
    add_part_not_run(reply)
  else
    local ok, failure = pcall(answer_part, before, first, last)
    if not ok then
      add_failed_part(reply, failure)
    end
  end
  at = last + 1
end

save_receipt(reply)
local bucket_expiry = is_one_bucket and small_bucket_expiry(amount, period, capacity, now)
for i = 1, #bucket_usages, 2 do
  redis.call('SET', bucket_usages[i], bucket_usages[i + 1], 'PXAT', bucket_expiry)
end

-- An ACL may deny a sliding window's commands. Going backwards, a part's failure moves no answer that is yet to come.
for i = #charges, 1, -1 do
  local charge = charges[i]
  local ok, failure = pcall(charge_each, charge.limits, charge.permits)
  if not ok then
    local later_parts = {unpack(reply, charge.start + reply[charge.start] + 1)}
    reply = {unpack(reply, 1, charge.start - 1)}
    add_failed_part(reply, failure)
    for _, value in ipairs(later_parts) do
      reply[#reply + 1] = value
    end
    save_receipt(reply)
  end
end
return reply
