-- A sliding window is a sorted set with a member for each millisecond that has charges, scored by the last of them. The
-- member is "before after": the running total of permits before and after those charges. So the usage is one
-- subtraction, however many members there are.
-- @include include/values

-- Running totals start again from 0 here, so that doubles hold them exactly.
local TOTAL_WRAP = 4e15

-- Bounds on the work of one call.
local MOST_REMOVED = 250
local MOST_COPIED = 100
local MOST_REWRITTEN = 500

local function format_member(before, after)
  return string.format('%d %d', before, after)
end

local function parse_member(member)
  local before, after = string.match(member, '^(%d+) (%d+)$')
  if not before then
    error(FOREIGN_VALUE, 0)
  end
  return before + 0, after + 0
end

-- Returns the two totals of the member at a rank, its time and the member itself; or 0, 0, 0 if there is none.
local function member_at(key, rank)
  local rank_text = digits(rank)
  local found = redis.call('ZRANGE', key, rank_text, rank_text, 'WITHSCORES')
  if not found[1] then
    return 0, 0, 0
  end
  local before, after = parse_member(found[1])
  return before, after, found[2] + 0, found[1]
end

local function permits_between(earlier_total, later_total)
  return math.fmod(later_total - earlier_total + TOTAL_WRAP, TOTAL_WRAP)
end

-- Returns what `limit/include/limits` asks of an algorithm.
local function sliding_window(key, period, now)
  -- The members that have left the window, and so also the rank of the first that is in it.
  local stale = redis.call('ZCOUNT', key, '-inf', digits(now - period))
  local last_before, total, last_time, last_member = member_at(key, -1)
  local start = last_time > now - period and member_at(key, stale) or total
  local used, time = permits_between(start, total), math.max(now, last_time)

  local function wait(permits)
    if permits > used then
      return time + period - now
    elseif permits == used then
      return last_time + period - now
    end
    -- A binary search for the first member that frees enough when it leaves. Each has at least one permit.
    local low, high = stale, math.min(stale + permits, redis.call('ZCARD', key)) - 1
    while low < high do
      local middle = math.floor((low + high) / 2)
      local _, after = member_at(key, middle)
      if permits_between(start, after) >= permits then
        high = middle
      else
        low = middle + 1
      end
    end
    local _, _, charged_at = member_at(key, low)
    return charged_at + period - now
  end

  local function charge(permits)
    local merges = math.floor(time / 1000) == math.floor(last_time / 1000)
    local member = format_member(merges and last_before or total, math.fmod(total + permits, TOTAL_WRAP))
    redis.call('ZADD', key, digits(time), member)
    if merges then
      redis.call('ZREM', key, last_member)
    end
    if stale > 0 then
      local up_to = stale > MOST_REMOVED and select(3, member_at(key, MOST_REMOVED - 1)) or now - period
      redis.call('ZREMRANGEBYSCORE', key, '-inf', digits(up_to))
    end
    expire_at(key, time + period)
  end

  return used, wait, charge, time
end

-- Takes up to `permits` off the member that has the charge made at a time, and so lowers the totals of all later ones.
-- The charge stays if it has left the window, if a copy has joined it to a later member, or if too many have followed.
local function give_back_to_sliding_window(key, period, charged_at, permits, now)
  local later = redis.call('ZCOUNT', key, digits(charged_at), '+inf')
  if charged_at <= now - period or later == 0 or later > MOST_REWRITTEN then
    return
  end
  local found = redis.call('ZRANGE', key, digits(-later), '-1', 'WITHSCORES')
  if math.floor(found[2] / 1000) ~= math.floor(charged_at / 1000) then
    return
  end

  local old_members, new_members, total = {}, {}, parse_member(found[1])
  for i = 1, #found, 2 do
    local before, after = parse_member(found[i])
    local kept = permits_between(before, after) - (i == 1 and permits or 0)
    append(old_members, found[i])
    if kept > 0 then
      local new_total = math.fmod(total + kept, TOTAL_WRAP)
      append(new_members, digits(found[i + 1] + 0), format_member(total, new_total))
      total = new_total
    end
  end
  redis.call('ZREM', key, unpack(old_members))
  if new_members[1] then
    redis.call('ZADD', key, unpack(new_members))
    expire_at(key, found[#found] + period)
  end
end

-- Returns the scores and members of a window that has usage, as ZADD takes them. If there are many, neighbours are
-- joined. They get the later time, so that no permit comes back early.
local function copy_sliding_window(key, period, now)
  local copy, size = {}, redis.call('ZCARD', key)
  local first = redis.call('ZCOUNT', key, '-inf', digits(now - period))
  local step = math.ceil((size - first) / MOST_COPIED)
  local before = member_at(key, first)
  for rank = first, size - 1, step do
    local _, after, time = member_at(key, math.min(rank + step, size) - 1)
    append(copy, digits(time), format_member(before, after))
    before = after
  end
  return copy
end

-- Replaces a window with such a copy.
local function restore_sliding_window(key, ...)
  -- In a migrating slot, a script cannot touch a key again once it has emptied it.
  redis.call('ZADD', key, '0', 'placeholder')
  redis.call('ZREMRANGEBYSCORE', key, '1', '+inf')
  redis.call('ZADD', key, ...)
  redis.call('ZREM', key, 'placeholder')
end
