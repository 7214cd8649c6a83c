-- Does what limit/acquire does, for several subjects that have the same limits, with one MGET and one receipt. It
-- decides every part before it writes any, so a part that shares a key with an earlier one is left out.
--
-- KEYS   each part's subject's; the proof; the receipt
-- ARGV   as `include/parts` says. The parts share the limits, and each has the permits of its entries
-- Reply  for each part: that of limit/acquire
-- @include include/envelope
-- @include include/parts
-- @include include/receipt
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
local algorithm, amount, period, capacity = limit_settings(shared, 1)
local stored, left = redis.call('MGET', unpack(KEYS, 1, subject_keys)), time_left(now)

-- The next part: the index of its first argument, and the index that its keys follow.
local at, before = index_after_limits(shared) + FIRST_SHARED_ARGUMENT - FIRST_ARGUMENT, 0
local reply, bucket_usages, are_all_strings = {OK, now}, {}, nil

-- The usual case: answers parts for as long as each is in time, and is one bucket with room for all its entries.
local function answer_from_buckets()
  local size = #reply
  while before < subject_keys do
    local key, first, last = before + 1, part_arguments(ARGV, at)
    if not stored[key] and are_all_strings == nil then
      are_all_strings = has_read_all(KEYS, stored)
    end
    local is_usual = (stored[key] or are_all_strings) and not stored[before + keys_per_part]
      and not part_is_late(ARGV[at], left) and not (keys_per_part > 2 and turns_if_elsewhere(stored, key, shared))
    local usage = is_usual
      and allow_from_bucket(reply, size + 2, stored[key], amount, period, capacity, ARGV, first, last, now)
    if not usage then
      return
    end
    local values = VALUES_BEFORE_VERDICTS + last - first + 1
    reply[size + 1], bucket_usages[key] = values, usage
    size, at, before = size + 1 + values, last + 1, before + keys_per_part
  end
end

local function write_buckets()
  local expiry = small_bucket_expiry(amount, period, capacity, now)
  for key = 1, subject_keys, keys_per_part do
    if bucket_usages[key] then
      redis.call('SET', KEYS[key], bucket_usages[key], 'PXAT', expiry)
    end
  end
end

-- A part that raises an error here does so again below, where that is reported.
local is_one_bucket = count == 1 and algorithm == TOKEN_BUCKET
if is_one_bucket and pcall(answer_from_buckets) and before == subject_keys then
  save_receipt(reply)
  write_buckets()
  return reply
end

local charges, charged_keys = {}, {}

local function answer_part(first, last)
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

while before < subject_keys do
  local first, last = part_arguments(ARGV, at)
  if part_is_late(ARGV[at], left) then
    add_part_not_run(reply)
  else
    local ok, failure = pcall(answer_part, first, last)
    if not ok then
      add_failed_part(reply, failure)
    end
  end
  at, before = last + 1, before + keys_per_part
  if is_one_bucket then
    pcall(answer_from_buckets)
  end
end

save_receipt(reply)
if is_one_bucket then
  write_buckets()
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
