; Each group of 4 x 4 x 4 sums its 64 floats in a tile, halving at each barrier. Each item also
; folds the bits of its float into `totals`, a struct of {add, and, or, xor, min, max, umin, umax}
; as 32-bit integers and then the same as 64-bit integers.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@reduce.partial = internal addrspace(3) global [64 x float] undef, align 4

define void @reduce(ptr addrspace(1) %sums, ptr addrspace(1) %in, ptr addrspace(1) %totals, i64 %scale.word) "stencil-group-size"="4,4,4" {
entry:
  %x = call i32 @stencil.local_id(i32 0)
  %y = call i32 @stencil.local_id(i32 1)
  %z = call i32 @stencil.local_id(i32 2)
  %z4 = shl i32 %z, 2
  %zy = or i32 %z4, %y
  %zy4 = shl i32 %zy, 2
  %item = or i32 %zy4, %x
  %group.y = call i32 @stencil.group_id(i32 1)
  %group.z = call i32 @stencil.group_id(i32 2)
  %group.z8 = shl i32 %group.z, 3
  %group = or i32 %group.z8, %group.y
  %first = shl i32 %group, 6
  %index = or i32 %first, %item
  %offset = shl i32 %index, 2
  %source = getelementptr i8, ptr addrspace(1) %in, i32 %offset
  %value = load float, ptr addrspace(1) %source
  %narrow = load i32, ptr addrspace(1) %source
  %signed = sext i32 %narrow to i64
  %wide = mul i64 %signed, 1000003
  %narrow.add = getelementptr i8, ptr addrspace(1) %totals, i64 0
  atomicrmw add ptr addrspace(1) %narrow.add, i32 %narrow monotonic
  %narrow.and = getelementptr i8, ptr addrspace(1) %totals, i64 4
  atomicrmw and ptr addrspace(1) %narrow.and, i32 %narrow monotonic
  %narrow.or = getelementptr i8, ptr addrspace(1) %totals, i64 8
  atomicrmw or ptr addrspace(1) %narrow.or, i32 %narrow monotonic
  %narrow.xor = getelementptr i8, ptr addrspace(1) %totals, i64 12
  atomicrmw xor ptr addrspace(1) %narrow.xor, i32 %narrow monotonic
  %narrow.min = getelementptr i8, ptr addrspace(1) %totals, i64 16
  atomicrmw min ptr addrspace(1) %narrow.min, i32 %narrow monotonic
  %narrow.max = getelementptr i8, ptr addrspace(1) %totals, i64 20
  atomicrmw max ptr addrspace(1) %narrow.max, i32 %narrow monotonic
  %narrow.umin = getelementptr i8, ptr addrspace(1) %totals, i64 24
  atomicrmw umin ptr addrspace(1) %narrow.umin, i32 %narrow monotonic
  %narrow.umax = getelementptr i8, ptr addrspace(1) %totals, i64 28
  atomicrmw umax ptr addrspace(1) %narrow.umax, i32 %narrow monotonic
  %wide.add = getelementptr i8, ptr addrspace(1) %totals, i64 32
  atomicrmw add ptr addrspace(1) %wide.add, i64 %wide monotonic
  %wide.and = getelementptr i8, ptr addrspace(1) %totals, i64 40
  atomicrmw and ptr addrspace(1) %wide.and, i64 %wide monotonic
  %wide.or = getelementptr i8, ptr addrspace(1) %totals, i64 48
  atomicrmw or ptr addrspace(1) %wide.or, i64 %wide monotonic
  %wide.xor = getelementptr i8, ptr addrspace(1) %totals, i64 56
  atomicrmw xor ptr addrspace(1) %wide.xor, i64 %wide monotonic
  %wide.min = getelementptr i8, ptr addrspace(1) %totals, i64 64
  atomicrmw min ptr addrspace(1) %wide.min, i64 %wide monotonic
  %wide.max = getelementptr i8, ptr addrspace(1) %totals, i64 72
  atomicrmw max ptr addrspace(1) %wide.max, i64 %wide monotonic
  %wide.umin = getelementptr i8, ptr addrspace(1) %totals, i64 80
  atomicrmw umin ptr addrspace(1) %wide.umin, i64 %wide monotonic
  %wide.umax = getelementptr i8, ptr addrspace(1) %totals, i64 88
  atomicrmw umax ptr addrspace(1) %wide.umax, i64 %wide monotonic
  %scale.bits = trunc i64 %scale.word to i32
  %scale = bitcast i32 %scale.bits to float
  %scaled = fmul float %value, %scale
  %mine = getelementptr [64 x float], ptr addrspace(3) @reduce.partial, i32 0, i32 %item
  store float %scaled, ptr addrspace(3) %mine
  br label %round

round:
  %span = phi i32 [ 32, %entry ], [ %half, %next ]
  call void @stencil.barrier()
  %active = icmp ult i32 %item, %span
  br i1 %active, label %add, label %next

add:
  %other = getelementptr float, ptr addrspace(3) %mine, i32 %span
  %a = load float, ptr addrspace(3) %mine
  %b = load float, ptr addrspace(3) %other
  %sum = fadd float %a, %b
  store float %sum, ptr addrspace(3) %mine
  br label %next

next:
  %half = lshr i32 %span, 1
  %more = icmp ugt i32 %half, 1
  br i1 %more, label %round, label %last

last:
  call void @stencil.barrier()
  %leader = icmp eq i32 %item, 63
  br i1 %leader, label %write, label %done

write:
  %even = load float, ptr addrspace(3) @reduce.partial
  %odd = load float, ptr addrspace(3) getelementptr ([64 x float], ptr addrspace(3) @reduce.partial, i32 0, i32 1)
  %total = fadd float %even, %odd
  %slot = shl i32 %group, 2
  %result = getelementptr i8, ptr addrspace(1) %sums, i32 %slot
  store float %total, ptr addrspace(1) %result
  br label %done

done:
  ret void
}

declare i32 @stencil.local_id(i32)
declare i32 @stencil.group_id(i32)
declare void @stencil.barrier() convergent
