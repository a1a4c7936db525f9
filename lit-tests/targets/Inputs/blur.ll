; A 5 x 5 window over doubles, in groups of 32 x 8 with a tile of 36 x 12:
;
;   out[y][x] = sum of weights[j][i] * in[y + j][x + i], where `in` has rows of width + 4
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@blur.tile = internal addrspace(3) global [432 x double] undef, align 8

define void @blur(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %width) "stencil-group-size"="32,8,1" {
entry:
  %lx = call i32 @stencil.local_id(i32 0)
  %ly = call i32 @stencil.local_id(i32 1)
  %gx = call i32 @stencil.group_id(i32 0)
  %gy = call i32 @stencil.group_id(i32 1)
  %x0 = mul i32 %gx, 32
  %y0 = mul i32 %gy, 8
  %pitch = add i64 %width, 4
  %ly32 = mul i32 %ly, 32
  %item = add i32 %ly32, %lx
  br label %fill

fill:
  %cell = phi i32 [ %item, %entry ], [ %next, %fill ]
  %cx = urem i32 %cell, 36
  %cy = udiv i32 %cell, 36
  %sx = add i32 %x0, %cx
  %sy = add i32 %y0, %cy
  %sx64 = zext i32 %sx to i64
  %sy64 = zext i32 %sy to i64
  %srow = mul i64 %sy64, %pitch
  %sindex = add i64 %srow, %sx64
  %soffset = mul i64 %sindex, 8
  %source = getelementptr i8, ptr addrspace(1) %in, i64 %soffset
  %value = load double, ptr addrspace(1) %source, align 8
  %slot = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %cell
  store double %value, ptr addrspace(3) %slot, align 8
  %next = add i32 %cell, 256
  %more = icmp ult i32 %next, 432
  br i1 %more, label %fill, label %compute

compute:
  call void @stencil.barrier()
  %ly36 = mul i32 %ly, 36
  %corner = add i32 %ly36, %lx
  %i0 = add i32 %corner, 0
  %p0 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i0
  %v0 = load double, ptr addrspace(3) %p0, align 8
  %m0 = fmul double %v0, 1.1
  %s0 = fadd double 0.0, %m0
  %i1 = add i32 %corner, 1
  %p1 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i1
  %v1 = load double, ptr addrspace(3) %p1, align 8
  %m1 = fmul double %v1, 2.1
  %s1 = fadd double %s0, %m1
  %i2 = add i32 %corner, 2
  %p2 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i2
  %v2 = load double, ptr addrspace(3) %p2, align 8
  %m2 = fmul double %v2, 3.1
  %s2 = fadd double %s1, %m2
  %i3 = add i32 %corner, 3
  %p3 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i3
  %v3 = load double, ptr addrspace(3) %p3, align 8
  %m3 = fmul double %v3, 4.1
  %s3 = fadd double %s2, %m3
  %i4 = add i32 %corner, 4
  %p4 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i4
  %v4 = load double, ptr addrspace(3) %p4, align 8
  %m4 = fmul double %v4, 5.1
  %s4 = fadd double %s3, %m4
  %i5 = add i32 %corner, 36
  %p5 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i5
  %v5 = load double, ptr addrspace(3) %p5, align 8
  %m5 = fmul double %v5, 6.1
  %s5 = fadd double %s4, %m5
  %i6 = add i32 %corner, 37
  %p6 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i6
  %v6 = load double, ptr addrspace(3) %p6, align 8
  %m6 = fmul double %v6, 7.1
  %s6 = fadd double %s5, %m6
  %i7 = add i32 %corner, 38
  %p7 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i7
  %v7 = load double, ptr addrspace(3) %p7, align 8
  %m7 = fmul double %v7, 8.1
  %s7 = fadd double %s6, %m7
  %i8 = add i32 %corner, 39
  %p8 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i8
  %v8 = load double, ptr addrspace(3) %p8, align 8
  %m8 = fmul double %v8, 9.1
  %s8 = fadd double %s7, %m8
  %i9 = add i32 %corner, 40
  %p9 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i9
  %v9 = load double, ptr addrspace(3) %p9, align 8
  %m9 = fmul double %v9, 10.1
  %s9 = fadd double %s8, %m9
  %i10 = add i32 %corner, 72
  %p10 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i10
  %v10 = load double, ptr addrspace(3) %p10, align 8
  %m10 = fmul double %v10, 11.1
  %s10 = fadd double %s9, %m10
  %i11 = add i32 %corner, 73
  %p11 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i11
  %v11 = load double, ptr addrspace(3) %p11, align 8
  %m11 = fmul double %v11, 12.1
  %s11 = fadd double %s10, %m11
  %i12 = add i32 %corner, 74
  %p12 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i12
  %v12 = load double, ptr addrspace(3) %p12, align 8
  %m12 = fmul double %v12, 13.1
  %s12 = fadd double %s11, %m12
  %i13 = add i32 %corner, 75
  %p13 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i13
  %v13 = load double, ptr addrspace(3) %p13, align 8
  %m13 = fmul double %v13, 14.1
  %s13 = fadd double %s12, %m13
  %i14 = add i32 %corner, 76
  %p14 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i14
  %v14 = load double, ptr addrspace(3) %p14, align 8
  %m14 = fmul double %v14, 15.1
  %s14 = fadd double %s13, %m14
  %i15 = add i32 %corner, 108
  %p15 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i15
  %v15 = load double, ptr addrspace(3) %p15, align 8
  %m15 = fmul double %v15, 16.1
  %s15 = fadd double %s14, %m15
  %i16 = add i32 %corner, 109
  %p16 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i16
  %v16 = load double, ptr addrspace(3) %p16, align 8
  %m16 = fmul double %v16, 17.1
  %s16 = fadd double %s15, %m16
  %i17 = add i32 %corner, 110
  %p17 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i17
  %v17 = load double, ptr addrspace(3) %p17, align 8
  %m17 = fmul double %v17, 18.1
  %s17 = fadd double %s16, %m17
  %i18 = add i32 %corner, 111
  %p18 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i18
  %v18 = load double, ptr addrspace(3) %p18, align 8
  %m18 = fmul double %v18, 19.1
  %s18 = fadd double %s17, %m18
  %i19 = add i32 %corner, 112
  %p19 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i19
  %v19 = load double, ptr addrspace(3) %p19, align 8
  %m19 = fmul double %v19, 20.1
  %s19 = fadd double %s18, %m19
  %i20 = add i32 %corner, 144
  %p20 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i20
  %v20 = load double, ptr addrspace(3) %p20, align 8
  %m20 = fmul double %v20, 21.1
  %s20 = fadd double %s19, %m20
  %i21 = add i32 %corner, 145
  %p21 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i21
  %v21 = load double, ptr addrspace(3) %p21, align 8
  %m21 = fmul double %v21, 22.1
  %s21 = fadd double %s20, %m21
  %i22 = add i32 %corner, 146
  %p22 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i22
  %v22 = load double, ptr addrspace(3) %p22, align 8
  %m22 = fmul double %v22, 23.1
  %s22 = fadd double %s21, %m22
  %i23 = add i32 %corner, 147
  %p23 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i23
  %v23 = load double, ptr addrspace(3) %p23, align 8
  %m23 = fmul double %v23, 24.1
  %s23 = fadd double %s22, %m23
  %i24 = add i32 %corner, 148
  %p24 = getelementptr [432 x double], ptr addrspace(3) @blur.tile, i32 0, i32 %i24
  %v24 = load double, ptr addrspace(3) %p24, align 8
  %m24 = fmul double %v24, 25.1
  %s24 = fadd double %s23, %m24
  %x = add i32 %x0, %lx
  %y = add i32 %y0, %ly
  %x64 = zext i32 %x to i64
  %y64 = zext i32 %y to i64
  %row = mul i64 %y64, %width
  %index = add i64 %row, %x64
  %offset = mul i64 %index, 8
  %result = getelementptr i8, ptr addrspace(1) %out, i64 %offset
  store double %s24, ptr addrspace(1) %result, align 8
  ret void
}

declare i32 @stencil.local_id(i32)
declare i32 @stencil.group_id(i32)
declare void @stencil.barrier() convergent
