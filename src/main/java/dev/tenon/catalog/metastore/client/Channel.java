package dev.tenon.catalog.metastore.client;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** Makes calls over one open transport. A call's arguments are the fields of a struct, numbered from 1. */
final class Channel {
    private final URI server;
    private final TProtocol protocol;
    private int sequence;

    Channel(URI server, TProtocol protocol) {
        this.server = server;
        this.protocol = protocol;
    }

    URI server() {
        return server;
    }

    /** After a {@link TException} the channel is of no more use. */
    <T> T call(Call<T> call, @Nullable Object... arguments) throws TException {
        protocol.writeMessageBegin(new TMessage(call.name(), TMessageType.CALL, ++sequence));
        protocol.writeStructBegin(new TStruct(call.name()));
        for (int index = 0; index < arguments.length; index++) {
            Object argument = arguments[index];
            if (argument != null) {
                protocol.writeFieldBegin(new TField("", typeOf(argument), (short) (index + 1)));
                write(argument);
                protocol.writeFieldEnd();
            }
        }
        protocol.writeFieldStop();
        protocol.writeStructEnd();
        protocol.writeMessageEnd();
        protocol.getTransport().flush();
        return receive(call);
    }

    private static byte typeOf(Object value) {
        if (value instanceof TSerializable) {
            return TType.STRUCT;
        }
        if (value instanceof List<?>) {
            return TType.LIST;
        }
        if (value instanceof Map<?, ?>) {
            return TType.MAP;
        }
        if (value instanceof Long) {
            return TType.I64;
        }
        return value instanceof Boolean ? TType.BOOL : value instanceof Short ? TType.I16 : TType.STRING;
    }

    private void write(Object value) throws TException {
        if (value instanceof TSerializable struct) {
            struct.write(protocol);
        } else if (value instanceof List<?> list) {
            protocol.writeListBegin(new TList(list.isEmpty() ? TType.STRING : typeOf(list.get(0)), list.size()));
            for (Object element : list) {
                write(element);
            }
            protocol.writeListEnd();
        } else if (value instanceof Map<?, ?> numbers) {
            protocol.writeMapBegin(new TMap(TType.STRING, TType.I64, numbers.size()));
            for (Map.Entry<?, ?> entry : numbers.entrySet()) {
                protocol.writeString((String) entry.getKey());
                protocol.writeI64((Long) entry.getValue());
            }
            protocol.writeMapEnd();
        } else if (value instanceof Long number) {
            protocol.writeI64(number);
        } else if (value instanceof Boolean flag) {
            protocol.writeBool(flag);
        } else if (value instanceof Short number) {
            protocol.writeI16(number);
        } else {
            protocol.writeString((String) value);
        }
    }

    private <T> T receive(Call<T> call) throws TException {
        TMessage message = protocol.readMessageBegin();
        if (message.seqid != sequence) {
            throw new TProtocolException("it answered another call");
        }
        if (message.type == TMessageType.EXCEPTION) {
            TApplicationException failure = TApplicationException.readFrom(protocol);
            protocol.readMessageEnd();
            boolean unknown = failure.getType() == TApplicationException.UNKNOWN_METHOD;
            throw new Refusal(
                    unknown ? Call.Fault.UNKNOWN_METHOD : Call.Fault.FAILED, server, call.name(), failure.getMessage());
        }
        T result = call.hasReply() ? null : call.reply().read(protocol);
        Refusal refusal = null;
        protocol.readStructBegin();
        for (TField field = protocol.readFieldBegin(); field.type != TType.STOP; field = protocol.readFieldBegin()) {
            if (field.id > 0) {
                // All of the service's exceptions have the same fields.
                MetaException failure = new MetaException();
                failure.read(protocol);
                Call.Fault fault =
                        field.id <= call.faults().size() ? call.faults().get(field.id - 1) : Call.Fault.FAILED;
                refusal = new Refusal(fault, server, call.name(), failure.getMessage());
            } else if (call.hasReply()) {
                result = call.reply().read(protocol);
            } else {
                TProtocolUtil.skip(protocol, field.type);
            }
            protocol.readFieldEnd();
        }
        protocol.readStructEnd();
        protocol.readMessageEnd();
        if (refusal != null || result == null) {
            throw refusal != null ? refusal : new Refusal(Call.Fault.FAILED, server, call.name(), null);
        }
        return result;
    }
}
