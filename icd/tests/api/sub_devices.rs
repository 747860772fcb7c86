//! Sub-devices, and contexts that have several.

use crate::client::*;
use crate::process::in_child;

const FIVE: [(&str, &str); 1] = [("SPIRLOOM_THREADS", "5")];

fn split(parent: cl_device_id, properties: &[isize]) -> Result<Vec<cl_device_id>, cl_int> {
    let (mut count, properties) = (0, properties.as_ptr());
    match cl!(clCreateSubDevices(parent, properties, 0, null_mut(), &mut count)) {
        CL_SUCCESS => {}
        error => return Err(error),
    }
    let mut devices = vec![null_mut(); count as usize];
    let mut create = |room| cl!(clCreateSubDevices(parent, properties, room, devices.as_mut_ptr(), null_mut()));
    assert_eq!([create(count - 1), create(count)], [CL_INVALID_VALUE, CL_SUCCESS]);
    Ok(devices)
}

fn units(devices: &[cl_device_id]) -> Vec<u32> {
    devices.iter().flat_map(|&it| query!(clGetDeviceInfo(it, CL_DEVICE_MAX_COMPUTE_UNITS)).unwrap()).collect()
}

fn client_on(devices: &[cl_device_id]) -> Client {
    let context = create!(clCreateContext(null(), devices.len() as u32, devices.as_ptr(), None, null_mut())).unwrap();
    Client { context, queue: create!(clCreateCommandQueue(context, devices[0], 0)).unwrap(), ..Client::new() }
}

#[test]
fn a_device_splits_equally_or_by_counts_and_again() {
    in_child(&FIVE, || {
        assert_eq!(units(&split(device(), &[CL_DEVICE_PARTITION_EQUALLY, 2, 0]).unwrap()), [2, 2]);
        let counts = [CL_DEVICE_PARTITION_BY_COUNTS, 3, 1, 0, 0];
        let parts = split(device(), &counts).unwrap();
        assert_eq!(units(&parts), [3, 1]);
        assert_eq!(query!(clGetDeviceInfo(parts[0], CL_DEVICE_PARTITION_TYPE)), Ok(counts.to_vec()));
        let ones = split(parts[0], &[CL_DEVICE_PARTITION_EQUALLY, 1, 0]).unwrap();
        assert_eq!(query!(clGetDeviceInfo(ones[2], CL_DEVICE_PARENT_DEVICE)), Ok(vec![parts[0].addr()]));

        assert_eq!(split(parts[0], &counts), Err(CL_INVALID_DEVICE_PARTITION_COUNT));
        assert_eq!(split(device(), &[CL_DEVICE_PARTITION_BY_COUNTS, -1, 0, 0]), Err(CL_INVALID_DEVICE_PARTITION_COUNT));
        assert_eq!(split(device(), &[CL_DEVICE_PARTITION_EQUALLY, 6, 0]), Err(CL_INVALID_DEVICE_PARTITION_COUNT));
        assert_eq!(split(device(), &[CL_DEVICE_PARTITION_EQUALLY, 5, 0]), Err(CL_DEVICE_PARTITION_FAILED));
        assert_eq!(split(device(), &[CL_DEVICE_PARTITION_EQUALLY, 0, 0]), Err(CL_INVALID_VALUE));
        assert_eq!(split(device(), &[CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, 1, 0]), Err(CL_INVALID_VALUE));
        assert_eq!([parts[1]; 2].map(|it| cl!(clReleaseDevice(it))), [CL_SUCCESS, CL_INVALID_DEVICE]);
        assert_eq!([device(); 2].map(|it| cl!(clReleaseDevice(it))), [CL_SUCCESS; 2]);
    });
}

#[test]
fn one_program_serves_the_devices_of_its_context_and_no_other() {
    in_child(&FIVE, || {
        let parts = split(device(), &[CL_DEVICE_PARTITION_EQUALLY, 1, 0]).unwrap();
        let client = client_on(&[parts[0], parts[1], parts[0]]);
        assert_eq!(
            query!(clGetContextInfo(client.context, CL_CONTEXT_DEVICES)),
            Ok(vec![parts[0].addr(), parts[1].addr()])
        );
        for stranger in [parts[2], device()] {
            assert_eq!(create!(clCreateCommandQueue(client.context, stranger, 0)), Err(CL_INVALID_DEVICE));
            assert_eq!(cl!(clSetDefaultDeviceCommandQueue(client.context, stranger, client.queue)), CL_INVALID_DEVICE);
        }
        let program = client.il(KERNELS);
        assert_eq!(cl!(clBuildProgram(program, 1, &parts[2], null(), None, null_mut())), CL_INVALID_DEVICE);
        assert_eq!(build(program, c""), CL_SUCCESS);
        let sizes: Vec<usize> = query!(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES)).unwrap();
        let mut second = vec![0u8; sizes[1]];
        let mut places = [null_mut(), second.as_mut_ptr()];
        ok!(clGetProgramInfo(
            program,
            CL_PROGRAM_BINARIES,
            size_of_val(&places),
            places.as_mut_ptr().cast(),
            null_mut()
        ));
        let other = Client { queue: create!(clCreateCommandQueue(client.context, parts[1], 0)).unwrap(), ..client };
        let (length, mut bytes) = (second.len(), second.as_ptr());
        let copy =
            create!(clCreateProgramWithBinary(client.context, 1, &parts[1], &length, &mut bytes, null_mut())).unwrap();
        assert_eq!(build(copy, c""), CL_SUCCESS);
        let elsewhere = cl!(clEnqueueTask(client.queue, kernel_of(copy, c"halve"), 0, null(), null_mut()));
        assert_eq!(elsewhere, CL_INVALID_PROGRAM_EXECUTABLE);
        assert_eq!(
            [(&client, program), (&other, copy)].map(|(it, code)| it.apply(code, c"halve", [1 << 24])),
            [[1 << 23]; 2]
        );
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_launch_keeps_to_its_devices_compute_units() {
    in_child(&FIVE, || {
        let before = crate::process::figure("Threads");
        let client = client_on(&split(device(), &[CL_DEVICE_PARTITION_EQUALLY, 1, 0]).unwrap());
        let size = many(1 << 21).max(1 << 19);
        let buffer = client.buffer(&vec![0; size]);
        let kernel = client.kernel(c"add", buffer);
        set(kernel, 1, 1);
        assert_eq!(ending(client.launch(kernel, size, &[])), CL_COMPLETE);
        assert_eq!(crate::process::figure("Threads"), before + 1);
    });
}
