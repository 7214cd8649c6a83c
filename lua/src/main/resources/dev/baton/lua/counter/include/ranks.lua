-- Going on through a sorted set from where a page has ended.
-- @include include/values

-- Compares as a sorted set does. Lua's own comparison of strings follows the server's locale.
local function sorts_after(a, b)
  for i = 1, math.min(#a, #b) do
    if string.byte(a, i) ~= string.byte(b, i) then
      return string.byte(a, i) > string.byte(b, i)
    end
  end
  return #a > #b
end

-- Returns the rank of the first member behind a score and a member, which need not be in the set any more. A batch's
-- holds or reservations may all have the same score, so it searches among those.
local function rank_behind(key, score, member)
  local low, high = redis.call('ZCOUNT', key, '-inf', '(' .. score), redis.call('ZCOUNT', key, '-inf', score)
  while low < high do
    local middle = math.floor((low + high) / 2)
    if sorts_after(redis.call('ZRANGE', key, digits(middle), digits(middle))[1], member) then
      high = middle
    else
      low = middle + 1
    end
  end
  return low
end
